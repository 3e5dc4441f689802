"""Plants known faults in sound traces, to measure what a judge catches."""
