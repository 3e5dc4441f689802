"""The starter shop: a fictional catalog. Every brand, product and price in it is invented."""
