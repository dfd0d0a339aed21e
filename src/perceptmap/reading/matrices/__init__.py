"""Square matrices and triangles, alone or one for each judge; and whether they hold distances or similarities."""
