"""Request bodies and archives, read in bounded memory."""
