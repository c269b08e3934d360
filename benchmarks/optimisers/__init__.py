"""`sms_emoa` and the adapters beside their peers."""
