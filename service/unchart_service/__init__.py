"""The HTTP gateway, the command line and the client."""
