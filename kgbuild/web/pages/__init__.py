"""The browser's pages: each reads a request, asks the graph and fills a template."""
