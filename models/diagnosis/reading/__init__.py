"""Reading a training history, in the forms in which people keep one."""
