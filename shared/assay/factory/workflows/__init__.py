"""The second kind of item: recipes wired into steps with JMESPath."""
