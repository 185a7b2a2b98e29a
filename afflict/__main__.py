from afflict.cli import main

main()
