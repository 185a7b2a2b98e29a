def main() -> None:
    """Most of a short command's life is spent importing, so Ctrl-C is caught there too."""
    try:
        from afflict.terminal import cli

        cli.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
