from importlib import import_module
from pkgutil import iter_modules


def import_submodules(package: str) -> None:
    """Import every module of a package, so that Django sees what each one registers."""
    for module in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
