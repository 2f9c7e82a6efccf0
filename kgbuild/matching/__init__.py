"""Sentences, the values that they mention, and the matcher that Kylin and WOE train on."""
