"""What an operator needs: backups, health, metrics, and the care of accounts."""
