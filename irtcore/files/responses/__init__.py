"""Reading persons' answers: from a sheet to a table, to the roles of its columns, to `Responses`."""
