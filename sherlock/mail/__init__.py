"""Mail in and out: MIME, quoted history, sender verification, replies and invitations."""
