"""One file or folder for each tab and each task, with its keys, hints, panels and dialog."""
