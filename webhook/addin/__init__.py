"""The Outlook add-in: its manifest, its task pane and what the pane calls."""
