"""The same app in a web page, with no server.

`builder/` runs on the teacher's computer and writes the site. `page/` is the HTML and JavaScript,
which give the app a terminal. `inside/` is the Python that joins the app to that page.
"""
