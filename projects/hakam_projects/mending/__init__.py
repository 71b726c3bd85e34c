"""Changes to the labels and text of a running project, which its answers and gold follow."""
