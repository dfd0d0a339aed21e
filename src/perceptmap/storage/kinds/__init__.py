"""The stored format: every kind of record, with the name and type of each field.

These names outlive any class or attribute. If an attribute is renamed, give its `Field` the new name; if what is
stored changes, raise the format's version and add a migration.
"""

from . import clusters, maps, ordination, panels, planning, preferences

KINDS = panels.KINDS | maps.KINDS | preferences.KINDS | ordination.KINDS | clusters.KINDS | planning.KINDS
