"""Running trials: cutting the work into blocks, and adding up what comes back."""
