"""Text as typed values. One parser serves infobox fields, extracted spans and questions."""
