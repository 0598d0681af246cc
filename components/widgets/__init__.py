"""What frames are made of: controls, tables, dialogs and words."""
