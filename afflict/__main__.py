import gc

_OBJECTS_BETWEEN_COLLECTIONS = 4_000
"""More would let the states that undos leave behind pile up in memory."""


def main() -> None:
    """Most of a short command's life is spent importing, so Ctrl-C is caught there too."""
    # Imports and events make many objects and few cycles, so frequent collections only waste time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        gc.disable()
        from afflict.terminal import cli

        gc.freeze()
        gc.enable()
        cli.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # Python would search every object for cycles again as it exits.


if __name__ == "__main__":
    main()
