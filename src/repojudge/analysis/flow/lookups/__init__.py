"""The questions that value flow may ask about the project as a whole."""
