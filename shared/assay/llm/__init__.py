"""The one door to models: providers, errors, budget and prices."""
