from ryzykanci_referee.cli.app import main

main()
