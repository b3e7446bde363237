"""Seed refinement: the weight that each seed gets."""
