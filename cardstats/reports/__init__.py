"""What the commands say. A report is a list of `blocks`, which `text` or `html` lays out."""
