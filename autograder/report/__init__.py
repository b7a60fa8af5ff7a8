"""From marks to what people read: feedback, the class report, sheets and uploads."""
