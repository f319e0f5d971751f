"""The engines that run only an `OwnGame`: compiled, looping, or with choices."""
