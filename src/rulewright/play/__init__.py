"""What happens at the table without changing a sheet's makings: checks and contests."""
