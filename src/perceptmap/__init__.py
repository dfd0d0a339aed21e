"""Perceptual maps from judgements of brands, products or risks.

The public names are listed in `__init__.pyi`, and each is imported when first used. Nothing is imported before that,
since the command can answer Ctrl-C only once this module has run.
"""


def __getattr__(name: str) -> object:
    import lazy_loader

    find, _, names = lazy_loader.attach_stub(__name__, __file__)
    globals()[name] = found = names if name == "__all__" else find(name)
    return found


def __dir__() -> list[str]:
    from . import __all__

    return [*__all__]
