"""Tests for real results, in which tables change and people differ in skill."""
