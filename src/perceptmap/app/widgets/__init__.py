"""The parts that screens are made of. Users' text is only ever set as text, never as markup, props or a template."""
