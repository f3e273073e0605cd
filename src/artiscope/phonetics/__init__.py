"""What is known of mouths and sounds: sensors, channels and vowels."""
