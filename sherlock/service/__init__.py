"""The running service: intake, the stages that jobs pass through, and upkeep."""
