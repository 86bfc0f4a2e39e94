// On the web and on servers fleetcipher finds its own engine, so the import does nothing there.
