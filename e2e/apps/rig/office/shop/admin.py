from django.contrib import admin

from .models import Customer, Order

admin.site.register(Customer, list_display=["name", "email", "city"], search_fields=["name"])
admin.site.register(
    Order, list_display=["number", "customer", "status"], list_filter=["status"], search_fields=["number"]
)
