"""Agreement, consensus and evaluation, on a layer's answers or on files. Only this part loads NumPy."""
