# `bench promote` pins an experiment here.
min_public_models: 2
