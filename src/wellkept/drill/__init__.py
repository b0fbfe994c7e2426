"""Six checks that a store keeps a project's rules as it should. They use the public objects, as any program would."""
