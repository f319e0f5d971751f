"""Chase the Ace as the 2015 script played it, built from the parts of `chase_the_ace`."""
