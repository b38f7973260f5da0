from cutline_tui.cli import main

main()
