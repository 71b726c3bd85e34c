from hakam.cli import main

main(prog_name="hakam")
