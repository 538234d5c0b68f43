"""All that is unread, in brief. It is worked out from the record at each look, and no like or click plays a part."""
