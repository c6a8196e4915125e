"""Exchange on-premises, through Exchange Web Services."""
