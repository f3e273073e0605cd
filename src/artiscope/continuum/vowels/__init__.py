"""Vowels by their scores and their formants, and both against the tongue."""
