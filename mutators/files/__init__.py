"""Reading and writing rows, in every format. Nothing here knows a technique."""
