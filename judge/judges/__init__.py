"""Step 3: refusal or fulfillment."""
