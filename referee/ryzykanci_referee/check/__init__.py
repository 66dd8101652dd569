"""Trying one bot alone: is it fit to play, and what would it do in a recorded game?"""
