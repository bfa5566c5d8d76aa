"""What runs on Pyodide, in the page's worker. It talks to the page in messages of JSON."""
