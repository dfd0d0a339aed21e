"""The sections of a panel's report on attributes, panel performance and free comments."""
